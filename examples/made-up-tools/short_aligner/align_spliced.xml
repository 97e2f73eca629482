<tool id="align_spliced" name="Align spliced reads" version="@VERSION@">
    <description>across introns</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="fastq,fasta,gtf"/>
    <outputs>
        <data name="bam" format="bam"/>
    </outputs>
    <help>Maps RNA reads to a reference genome. An alignment may skip an intron, guided by a gene annotation.</help>
</tool>
