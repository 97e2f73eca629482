<tool id="filter_variants" name="Filter variants" version="@VERSION@">
    <description>by depth and genotype quality</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="vcf"/>
    <outputs>
        <data name="vcf" format="vcf"/>
    </outputs>
    <help>Keeps the variants whose read depth, allele frequency and genotype quality pass your limits.</help>
</tool>
