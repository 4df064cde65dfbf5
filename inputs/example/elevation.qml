<!DOCTYPE qgis>
<qgis version="3.22" styleCategories="Symbology"><pipe>
<rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.85" classificationMin="0" classificationMax="1000">
<rasterTransparency><singleValuePixelList><pixelListEntry min="0" max="0" percentTransparent="100"/></singleValuePixelList></rasterTransparency>
<rastershader><colorrampshader colorRampType="DISCRETE">
<item value="200.0002" label="0 to 200" color="#fff4aa" alpha="255"/>
<item value="400.0004" label="200 to 400" color="#fbb244" alpha="255"/>
<item value="600.0006" label="400 to 600" color="#e2582c" alpha="255"/>
<item value="800.0008" label="600 to 800" color="#981e4b" alpha="255"/>
<item value="1000.001" label="800 to 1000" color="#340c4a" alpha="255"/>
</colorrampshader></rastershader></rasterrenderer></pipe></qgis>
