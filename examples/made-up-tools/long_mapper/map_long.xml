<tool id="map_long" name="Map long reads" version="@VERSION@">
    <description>against a genome</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="fastq,fasta"/>
    <outputs>
        <data name="bam" format="bam"/>
        <data name="paf" format="paf"/>
    </outputs>
    <help>Places long, noisy reads on a reference genome by chaining seeds, and reports the best alignment of each.</help>
</tool>
