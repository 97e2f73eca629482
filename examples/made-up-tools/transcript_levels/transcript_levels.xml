<tool id="transcript_levels" name="Transcript levels" version="@VERSION@">
    <description>estimated without alignment</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="fastq,fasta"/>
    <outputs>
        <data name="tabular" format="tabular"/>
    </outputs>
    <help>Estimates the expression of each transcript from RNA reads, and sums the counts by gene.</help>
</tool>
