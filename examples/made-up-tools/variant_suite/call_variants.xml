<tool id="call_variants" name="Call variants" version="@VERSION@">
    <description>from alignments</description>
    <macros>
        <import>../macros.xml</import>
    </macros>
    <expand macro="reads" formats="bam,fasta"/>
    <outputs>
        <data name="vcf" format="vcf"/>
    </outputs>
    <help>Finds substitutions and small indels where aligned reads differ from the reference, and gives each sample a genotype.</help>
</tool>
