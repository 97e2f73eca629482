<tool id="molecule_properties" name="Molecule properties" version="@VERSION@">
    <description>such as weight and charge</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="sdf,smi"/>
    <outputs>
        <data name="tabular" format="tabular"/>
    </outputs>
    <help>Computes the weight, charge and ring count of each chemical compound, to pick molecules that resemble drugs.</help>
</tool>
