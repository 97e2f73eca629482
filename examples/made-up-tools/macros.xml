<!-- The tools in this folder are made up. They describe themselves, and run nothing. -->
<macros>
    <token name="@VERSION@">1.0</token>
    <xml name="reads" tokens="formats">
        <inputs>
            <param name="input" type="data" format="@FORMATS@"/>
            <yield/>
        </inputs>
    </xml>
</macros>
