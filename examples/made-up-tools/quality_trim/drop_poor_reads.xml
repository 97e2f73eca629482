<tool id="drop_poor_reads" name="Drop poor reads" version="@VERSION@">
    <description>by length and mean quality</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="fastq"/>
    <outputs>
        <data name="fastq" format="fastq"/>
    </outputs>
    <help>Keeps the sequencing reads that are long enough and whose mean base quality passes a limit.</help>
</tool>
