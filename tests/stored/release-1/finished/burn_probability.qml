<!DOCTYPE qgis>
<qgis version="3.22" styleCategories="Symbology"><pipe>
<rasterrenderer type="singlebandpseudocolor" band="1" opacity="0.85" classificationMin="0" classificationMax="0.1777778">
<rastershader><colorrampshader colorRampType="INTERPOLATED">
<item value="0" label="0" color="#fff4aa" alpha="0"/>
<item value="1.777778e-07" label="1.78e-07" color="#fff4aa" alpha="255"/>
<item value="0.03555556" label="0.0356" color="#fdc44e" alpha="255"/>
<item value="0.07111111" label="0.0711" color="#f47d28" alpha="255"/>
<item value="0.1066667" label="0.107" color="#d03430" alpha="255"/>
<item value="0.1422222" label="0.142" color="#861654" alpha="255"/>
<item value="0.1777778" label="0.178" color="#340c4a" alpha="255"/>
</colorrampshader></rastershader></rasterrenderer></pipe></qgis>
