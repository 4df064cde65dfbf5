<!DOCTYPE qgis>
<qgis version="3.22" styleCategories="Symbology"><pipe>
<rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.85" classificationMin="0" classificationMax="0.16">
<rasterTransparency><singleValuePixelList><pixelListEntry min="0" max="0" percentTransparent="100"/></singleValuePixelList></rasterTransparency>
<rastershader><colorrampshader colorRampType="DISCRETE">
<item value="0.02000002" label="0 to 0.02" color="#fff4aa" alpha="255"/>
<item value="0.04000004" label="0.02 to 0.04" color="#fed268" alpha="255"/>
<item value="0.06000006" label="0.04 to 0.06" color="#f9a63e" alpha="255"/>
<item value="0.08000008" label="0.06 to 0.08" color="#ef7329" alpha="255"/>
<item value="0.1000001" label="0.08 to 0.1" color="#d53e2f" alpha="255"/>
<item value="0.12000012" label="0.1 to 0.12" color="#a62345" alpha="255"/>
<item value="0.14000014" label="0.12 to 0.14" color="#6f1351" alpha="255"/>
<item value="0.16000016" label="0.14 to 0.16" color="#340c4a" alpha="255"/>
</colorrampshader></rastershader></rasterrenderer></pipe></qgis>
