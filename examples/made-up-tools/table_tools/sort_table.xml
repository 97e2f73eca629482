<tool id="sort_table" name="Sort table" version="@VERSION@">
    <description>by one or more columns</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="tabular"/>
    <outputs>
        <data name="tabular" format="tabular"/>
    </outputs>
    <help>Puts the lines of a table in order by the columns that you choose. A header line stays on top.</help>
</tool>
