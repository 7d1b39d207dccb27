<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.1"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/web-app_6_1.xsd">
  <request-character-encoding>UTF-8</request-character-encoding>

  <session-config>
    <session-timeout>60</session-timeout>
    <cookie-config>
      <http-only>true</http-only>
      <attribute><attribute-name>SameSite</attribute-name><attribute-value>Lax</attribute-value></attribute>
    </cookie-config>
    <tracking-mode>COOKIE</tracking-mode>
  </session-config>

  <security-role><role-name>viewer</role-name></security-role>
  <security-role><role-name>operator</role-name></security-role>
  <security-role><role-name>administrator</role-name></security-role>
</web-app>
