<?xml version="1.0" encoding="UTF-8"?>
<!-- Reads a group of loads and stages their rows. An item is a block of rows; a chunk is a checkpoint. -->
<job id="stage" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0" restartable="false">
  <properties>
    <property name="work" value="#{jobParameters['work']}"/>
  </properties>
  <listeners>
    <listener ref="jobEnd"/>
  </listeners>
  <step id="blocks">
    <chunk checkpoint-policy="custom">
      <reader ref="stageReader"/>
      <processor ref="stageProcessor"/>
      <writer ref="stageWriter"/>
      <checkpoint-algorithm ref="stageChunks"/>
    </chunk>
  </step>
</job>
