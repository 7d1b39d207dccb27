<?xml version="1.0" encoding="UTF-8"?>
<!-- The way of a group of files. The job finds the open loads of its run in the store, and goes on from their state. -->
<job id="load" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0" restartable="false">
  <properties>
    <property name="run" value="#{jobParameters['run']}"/>
    <property name="epoch" value="#{jobParameters['epoch']}"/>
  </properties>
  <listeners>
    <listener ref="loadJobListener"/>
  </listeners>
  <!-- An item is a block of rows, and a chunk is a checkpoint. Nothing is visible yet. -->
  <step id="stage" next="commit">
    <chunk checkpoint-policy="custom">
      <reader ref="fileItemReader"/>
      <processor ref="operatorProcessor"/>
      <writer ref="blockItemWriter"/>
      <checkpoint-algorithm ref="chunkPolicy"/>
    </chunk>
  </step>
  <!-- Each file gets its outcome, and the tables commit, a database at a time. -->
  <step id="commit" next="publish">
    <batchlet ref="loadStep"/>
  </step>
  <!-- Files are written and messages sent. Then the ledger says "loaded". -->
  <step id="publish" next="archive">
    <batchlet ref="loadStep"/>
  </step>
  <!-- The files are moved, renamed or deleted. -->
  <step id="archive">
    <batchlet ref="loadStep"/>
  </step>
</job>
