<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.2"
             xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
             xsi:schemaLocation="https://jakarta.ee/xml/ns/persistence https://jakarta.ee/xml/ns/persistence/persistence_3_2.xsd">
  <persistence-unit name="store">
    <jta-data-source>java:app/jdbc/store</jta-data-source>
    <!-- Other nodes write to the same store. -->
    <shared-cache-mode>NONE</shared-cache-mode>
    <validation-mode>NONE</validation-mode>
    <properties>
      <property name="eclipselink.weaving" value="false"/>
      <!-- Otherwise each query before the first lock or write is a database transaction of its own. -->
      <property name="eclipselink.transaction.join-existing" value="true"/>
      <property name="eclipselink.jdbc.batch-writing" value="JDBC"/>
      <property name="eclipselink.jdbc.batch-writing.size" value="500"/>
      <property name="eclipselink.logging.parameters" value="false"/>
      <!-- A driver copies an array, and H2 keeps the last one for as long as the connection lasts. -->
      <property name="eclipselink.target-database-properties" value="UsesStreamsForBinding=true"/>
    </properties>
  </persistence-unit>
</persistence>
