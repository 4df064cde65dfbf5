<!DOCTYPE qgis>
<qgis version="3.22" styleCategories="Symbology"><pipe>
<rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.85" classificationMin="0" classificationMax="16">
<rastershader><colorrampshader colorRampType="INTERPOLATED">
<item value="0" label="0" color="#fff4aa" alpha="0"/>
<item value="1.6e-05" label="1.6e-05" color="#fff4aa" alpha="255"/>
<item value="3.2" label="3.2" color="#fdc44e" alpha="255"/>
<item value="6.4" label="6.4" color="#f47d28" alpha="255"/>
<item value="9.6" label="9.6" color="#d03430" alpha="255"/>
<item value="12.8" label="12.8" color="#861654" alpha="255"/>
<item value="16" label="16" color="#340c4a" alpha="255"/>
</colorrampshader></rastershader></rasterrenderer></pipe></qgis>
