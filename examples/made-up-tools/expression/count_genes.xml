<tool id="count_genes" name="Count reads per gene" version="@VERSION@">
    <description>for expression analysis</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="bam,gtf"/>
    <outputs>
        <data name="tabular" format="tabular"/>
    </outputs>
    <help>Counts the aligned RNA reads that overlap each gene. The table of counts measures gene expression.</help>
</tool>
