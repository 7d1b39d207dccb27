<?xml version="1.0" encoding="UTF-8"?>
<faces-config xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.1">
  <application>
    <locale-config><default-locale>en</default-locale></locale-config>
    <resource-handler>io.filebus.web.Theme</resource-handler>
  </application>
  <factory>
    <exception-handler-factory>io.filebus.web.FaultHandler$Factory</exception-handler-factory>
  </factory>
</faces-config>
