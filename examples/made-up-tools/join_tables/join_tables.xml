<tool id="join_tables" name="Join two tables" version="@VERSION@">
    <description>on a shared column</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="tabular"/>
    <outputs>
        <data name="tabular" format="tabular"/>
    </outputs>
    <help>Pairs the lines of two tables that have the same value in a key column. Lines without a partner can be kept.</help>
</tool>
