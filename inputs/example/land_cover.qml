<!DOCTYPE qgis>
<qgis version="3.22" styleCategories="Symbology"><pipe>
<rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.85" classificationMin="0" classificationMax="600">
<rasterTransparency><singleValuePixelList><pixelListEntry min="0" max="0" percentTransparent="100"/></singleValuePixelList></rasterTransparency>
<rastershader><colorrampshader colorRampType="DISCRETE">
<item value="100.0001" label="0 to 100" color="#fff4aa" alpha="255"/>
<item value="200.0002" label="100 to 200" color="#fdc44e" alpha="255"/>
<item value="300.0003" label="200 to 300" color="#f47d28" alpha="255"/>
<item value="400.0004" label="300 to 400" color="#d03430" alpha="255"/>
<item value="500.0005" label="400 to 500" color="#861654" alpha="255"/>
<item value="600.0006" label="500 to 600" color="#340c4a" alpha="255"/>
</colorrampshader></rastershader></rasterrenderer></pipe></qgis>
