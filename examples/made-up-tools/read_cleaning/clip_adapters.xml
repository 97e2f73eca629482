<tool id="clip_adapters" name="Clip adapters" version="@VERSION@">
    <description>from sequencing reads</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="fastq"/>
    <outputs>
        <data name="fastq" format="fastq"/>
    </outputs>
    <help>Finds adapter sequences at the ends of reads and cuts them off. Reads that become too short are dropped.</help>
</tool>
