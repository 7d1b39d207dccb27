<?xml version="1.0" encoding="UTF-8"?>
<!-- Reads the parts of one file side by side, a partition each, for the stage job to take in order. -->
<job id="parts" xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.0" restartable="false">
  <properties>
    <property name="work" value="#{jobParameters['work']}"/>
  </properties>
  <listeners>
    <listener ref="jobEnd"/>
  </listeners>
  <step id="part">
    <batchlet ref="partReader">
      <properties>
        <property name="work" value="#{partitionPlan['work']}"/>
        <property name="part" value="#{partitionPlan['part']}"/>
      </properties>
    </batchlet>
    <partition>
      <mapper ref="partMapper"/>
    </partition>
  </step>
</job>
