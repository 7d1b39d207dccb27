<?xml version="1.0" encoding="UTF-8"?>
<facelet-taglib xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.1">
  <namespace>filebus</namespace>
  <tag><tag-name>awake</tag-name><source>tags/awake.xhtml</source></tag>
  <tag><tag-name>empty</tag-name><source>tags/empty.xhtml</source></tag>
  <tag><tag-name>field</tag-name><source>tags/field.xhtml</source></tag>
  <tag><tag-name>live</tag-name><source>tags/live.xhtml</source></tag>
  <tag><tag-name>rows</tag-name><source>tags/rows.xhtml</source></tag>
  <tag><tag-name>status</tag-name><source>tags/status.xhtml</source></tag>
  <tag><tag-name>time</tag-name><source>tags/time.xhtml</source></tag>
  <tag><tag-name>choice</tag-name><source>tags/choice.xhtml</source></tag>
  <tag><tag-name>files</tag-name><source>tags/files.xhtml</source></tag>
  <tag><tag-name>incidents</tag-name><source>tags/incidents.xhtml</source></tag>
  <tag><tag-name>loads</tag-name><source>tags/loads.xhtml</source></tag>
  <tag><tag-name>nameReuse</tag-name><source>tags/nameReuse.xhtml</source></tag>
  <tag><tag-name>pager</tag-name><source>tags/pager.xhtml</source></tag>
  <tag><tag-name>runs</tag-name><source>tags/runs.xhtml</source></tag>
  <tag><tag-name>setting</tag-name><source>tags/setting.xhtml</source></tag>
  <tag><tag-name>storedRows</tag-name><source>tags/storedRows.xhtml</source></tag>
</facelet-taglib>
