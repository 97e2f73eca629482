<tool id="read_report" name="Read report" version="@VERSION@">
    <description>on the quality of sequencing reads</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="fastq,bam"/>
    <outputs>
        <data name="html" format="html"/>
    </outputs>
    <help>Charts base quality, read length and adapter content, so that you can decide how to trim the reads.</help>
</tool>
