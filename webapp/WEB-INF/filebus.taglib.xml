<?xml version="1.0" encoding="UTF-8"?>
<facelet-taglib xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.1">
  <namespace>filebus</namespace>
  <tag><tag-name>empty</tag-name><source>tags/empty.xhtml</source></tag>
  <tag><tag-name>field</tag-name><source>tags/field.xhtml</source></tag>
  <tag><tag-name>live</tag-name><source>tags/live.xhtml</source></tag>
  <tag><tag-name>rows</tag-name><source>tags/rows.xhtml</source></tag>
  <tag><tag-name>status</tag-name><source>tags/status.xhtml</source></tag>
  <tag><tag-name>time</tag-name><source>tags/time.xhtml</source></tag>
</facelet-taglib>
