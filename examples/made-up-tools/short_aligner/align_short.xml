<tool id="align_short" name="Align short reads" version="@VERSION@">
    <description>to a reference genome</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="fastq,fasta"/>
    <outputs>
        <data name="bam" format="bam"/>
    </outputs>
    <help>Maps single or paired reads to a reference genome, and writes sorted alignments with a mapping quality.</help>
</tool>
