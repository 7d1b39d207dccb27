<!-- The adapter's classes. They go beside Artemis, where Jakarta's interfaces can be seen. -->
<assembly>
  <id>broker-classes</id>
  <formats><format>jar</format></formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <fileSets>
    <fileSet>
      <directory>${project.build.outputDirectory}</directory>
      <outputDirectory/>
      <includes><include>io/filebus/server/broker/**</include></includes>
    </fileSet>
  </fileSets>
</assembly>
