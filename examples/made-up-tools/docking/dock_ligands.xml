<tool id="dock_ligands" name="Dock ligands" version="@VERSION@">
    <description>into a protein pocket</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="sdf,pdb"/>
    <outputs>
        <data name="sdf" format="sdf"/>
    </outputs>
    <help>Fits each small molecule into the binding site of a protein structure, and scores the poses of the compound.</help>
</tool>
