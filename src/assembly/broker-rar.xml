<assembly>
  <id>broker</id>
  <formats><format>rar</format></formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <files>
    <file><source>server-config/ra.xml</source><outputDirectory>META-INF</outputDirectory></file>
  </files>
</assembly>
