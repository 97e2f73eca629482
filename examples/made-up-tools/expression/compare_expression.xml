<tool id="compare_expression" name="Compare expression" version="@VERSION@">
    <description>between two conditions</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="tabular"/>
    <outputs>
        <data name="tabular" format="tabular"/>
        <data name="pdf" format="pdf"/>
    </outputs>
    <help>Tests each gene for differential expression from a table of counts with replicates, and reports fold changes.</help>
</tool>
