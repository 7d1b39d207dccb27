<?xml version="1.0" encoding="UTF-8"?>
<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.1"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="https://jakarta.ee/xml/ns/jakartaee https://jakarta.ee/xml/ns/jakartaee/web-app_6_1.xsd">
  <request-character-encoding>UTF-8</request-character-encoding>

  <!-- A form is accepted only with the unguessable id of a view that this session was given. -->
  <context-param><param-name>jakarta.faces.STATE_SAVING_METHOD</param-name><param-value>server</param-value></context-param>
  <context-param><param-name>jakarta.faces.FACELETS_SKIP_COMMENTS</param-name><param-value>true</param-value></context-param>
  <context-param><param-name>jakarta.faces.FACELETS_LIBRARIES</param-name><param-value>/WEB-INF/filebus.taglib.xml</param-value></context-param>
  <!-- With -Dfilebus.pages.refresh=1, a page that is edited in the deployed copy is read again. -->
  <context-param><param-name>jakarta.faces.FACELETS_REFRESH_PERIOD</param-name><param-value>${MPCONFIG=filebus.pages.refresh:-1}</param-value></context-param>
  <!-- A page is held back until it is whole, so that an error page can take its place. -->
  <context-param><param-name>jakarta.faces.FACELETS_BUFFER_SIZE</param-name><param-value>1048576</param-value></context-param>
  <context-param><param-name>com.sun.faces.defaultResourceMaxAge</param-name><param-value>600000</param-value></context-param>
  <context-param><param-name>com.sun.faces.numberOfLogicalViews</param-name><param-value>25</param-value></context-param>
  <context-param><param-name>primefaces.THEME</param-name><param-value>saga-blue</param-value></context-param>
  <context-param><param-name>primefaces.CSP</param-name><param-value>true</param-value></context-param>
  <!-- PrimeFaces adds its nonce at the end. -->
  <context-param><param-name>primefaces.CSP_POLICY</param-name><param-value>default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; script-src 'self'</param-value></context-param>

  <servlet>
    <servlet-name>faces</servlet-name>
    <servlet-class>jakarta.faces.webapp.FacesServlet</servlet-class>
    <multipart-config><max-request-size>2147483648</max-request-size></multipart-config>
  </servlet>
  <servlet-mapping><servlet-name>faces</servlet-name><url-pattern>*.xhtml</url-pattern></servlet-mapping>
  <welcome-file-list><welcome-file>dashboard.xhtml</welcome-file></welcome-file-list>
  <error-page><location>/WEB-INF/error.xhtml</location></error-page>

  <session-config>
    <session-timeout>60</session-timeout>
    <cookie-config>
      <http-only>true</http-only>
    </cookie-config>
    <tracking-mode>COOKIE</tracking-mode>
  </session-config>

  <security-role><role-name>viewer</role-name></security-role>
  <security-role><role-name>operator</role-name></security-role>
  <security-role><role-name>administrator</role-name></security-role>
</web-app>
