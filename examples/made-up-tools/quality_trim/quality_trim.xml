<tool id="quality_trim" name="Trim reads" version="@VERSION@">
    <description>by base quality</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="fastq"/>
    <outputs>
        <data name="fastq" format="fastq"/>
    </outputs>
    <help>Slides a window along each read and cuts the read where the base quality falls. Short reads are dropped.</help>
</tool>
