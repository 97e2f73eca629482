<tool id="cut_columns" name="Cut columns" version="@VERSION@">
    <description>from a table</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="tabular,csv"/>
    <outputs>
        <data name="tabular" format="tabular"/>
    </outputs>
    <help>Keeps the chosen columns of a table, in the order given, and drops the rest of each line.</help>
</tool>
