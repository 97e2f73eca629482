<tool id="convert_molecules" name="Convert molecules" version="@VERSION@">
    <description>between chemical formats</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="sdf,smi,mol2"/>
    <outputs>
        <data name="sdf" format="sdf"/>
        <data name="smi" format="smi"/>
    </outputs>
    <help>Rewrites chemical structures in another format. It can add hydrogen atoms and compute coordinates for each molecule.</help>
</tool>
