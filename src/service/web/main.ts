import 'leaflet/dist/leaflet.css'
import { createApp } from 'vue'
import ServicePage from './ServicePage.vue'
import './style.css'

createApp(ServicePage).mount('#page')
