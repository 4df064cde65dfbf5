import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'vite'

// The program embeds these files by name.
export default defineConfig({
  base: './',
  plugins: [vue()],
  build: { rollupOptions: { output: { entryFileNames: 'page.js', assetFileNames: 'page[extname]' } } },
})
