import js from '@eslint/js'
import vue from 'eslint-plugin-vue'
import ts from 'typescript-eslint'

export default ts.config({ ignores: ['dist'] }, js.configs.recommended, ts.configs.strict, vue.configs['flat/essential'], {
  languageOptions: { parserOptions: { parser: ts.parser } },
  // The type checker knows the browser's names.
  rules: { 'no-undef': 'off', 'vue/no-v-html': 'error' },
})
