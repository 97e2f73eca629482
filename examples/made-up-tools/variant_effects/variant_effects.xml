<tool id="variant_effects" name="Variant effects" version="@VERSION@">
    <description>on genes and proteins</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="vcf,gtf"/>
    <outputs>
        <data name="vcf" format="vcf"/>
        <data name="html" format="html"/>
    </outputs>
    <help>Predicts for each variant whether its allele changes a protein, using a gene annotation. Indels that shift the frame are flagged.</help>
</tool>
