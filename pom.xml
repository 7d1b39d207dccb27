<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.filebus</groupId>
  <artifactId>filebus</artifactId>
  <version>0.1.0</version>
  <name>Filebus</name>
  <description>Turns files dropped in folders into typed rows, exactly once.</description>

  <properties>
    <maven.compiler.release>21</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <parts>${project.build.directory}/parts</parts>
    <artemis.version>2.57.0</artemis.version>
    <flyway.version>13.13.0</flyway.version>
    <jmh.version>1.37</jmh.version>
    <prometheus.version>1.10.0</prometheus.version>
    <record-builder.version>51</record-builder.version>
  </properties>

  <dependencies>
    <!-- The platform -->
    <dependency><groupId>jakarta.platform</groupId><artifactId>jakarta.jakartaee-api</artifactId><version>11.0.0</version><scope>provided</scope></dependency>
    <dependency><groupId>fish.payara.extras</groupId><artifactId>payara-micro</artifactId><version>7.2026.11</version><scope>provided</scope></dependency>
    <dependency><groupId>org.jspecify</groupId><artifactId>jspecify</artifactId><version>1.0.1</version></dependency>
    <dependency><groupId>io.soabase.record-builder</groupId><artifactId>record-builder-core</artifactId><version>${record-builder.version}</version><scope>provided</scope></dependency>

    <!-- Documents and the command line -->
    <dependency><groupId>org.eclipse.yasson</groupId><artifactId>yasson</artifactId><version>3.0.5</version></dependency>
    <dependency><groupId>info.picocli</groupId><artifactId>picocli</artifactId><version>4.7.7</version></dependency>
    <dependency><groupId>commons-io</groupId><artifactId>commons-io</artifactId><version>2.22.0</version></dependency>
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-lang3</artifactId><version>3.22.0</version></dependency>
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-collections4</artifactId><version>4.6.0</version></dependency>
    <dependency><groupId>commons-codec</groupId><artifactId>commons-codec</artifactId><version>1.23.0</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-jdk14</artifactId><version>2.0.20</version></dependency>
    <dependency><groupId>org.apache.logging.log4j</groupId><artifactId>log4j-to-jul</artifactId><version>2.26.1</version></dependency>

    <!-- Formats and detection -->
    <dependency><groupId>de.siegmar</groupId><artifactId>fastcsv</artifactId><version>4.4.0</version></dependency>
    <dependency><groupId>org.apache.poi</groupId><artifactId>poi-ooxml</artifactId><version>6.0.1</version></dependency>
    <dependency><groupId>com.fasterxml</groupId><artifactId>aalto-xml</artifactId><version>1.4.0</version></dependency>
    <dependency><groupId>org.jsoup</groupId><artifactId>jsoup</artifactId><version>1.24.1</version></dependency>
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-compress</artifactId><version>1.28.0</version></dependency>
    <dependency><groupId>tools.jackson.core</groupId><artifactId>jackson-core</artifactId><version>3.3.1</version></dependency>
    <dependency><groupId>com.ibm.icu</groupId><artifactId>icu4j</artifactId><version>79.1</version></dependency>

    <!-- Operators and triggers -->
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-jexl3</artifactId><version>3.7.1</version></dependency>
    <dependency><groupId>com.google.re2j</groupId><artifactId>re2j</artifactId><version>1.9</version></dependency>
    <dependency><groupId>com.cronutils</groupId><artifactId>cron-utils</artifactId><version>9.2.1</version></dependency>

    <!-- Databases -->
    <!-- Not 2.5.252: after a kill it can open an older state, and so lose synced commits. StoreCrashTest shows it. -->
    <dependency><groupId>com.h2database</groupId><artifactId>h2</artifactId><version>2.4.240</version></dependency>
    <dependency><groupId>org.postgresql</groupId><artifactId>postgresql</artifactId><version>42.7.15</version></dependency>
    <!-- The driver's classes carry these annotations, and javac warns if it cannot see them. -->
    <dependency><groupId>org.checkerframework</groupId><artifactId>checker-qual</artifactId><version>3.55.1</version><scope>provided</scope></dependency>
    <dependency><groupId>org.flywaydb</groupId><artifactId>flyway-core</artifactId><version>${flyway.version}</version></dependency>
    <dependency><groupId>org.flywaydb</groupId><artifactId>flyway-database-postgresql</artifactId><version>${flyway.version}</version></dependency>
    <dependency><groupId>at.yawk.lz4</groupId><artifactId>lz4-java</artifactId><version>1.17.1</version></dependency>

    <!-- SFTP. Bouncy Castle gives it Ed25519 keys. -->
    <dependency>
      <groupId>org.apache.sshd</groupId><artifactId>sshd-sftp</artifactId><version>2.21.0</version>
      <exclusions><exclusion><groupId>org.slf4j</groupId><artifactId>jcl-over-slf4j</artifactId></exclusion></exclusions>
    </dependency>
    <dependency><groupId>org.bouncycastle</groupId><artifactId>bcpkix-jdk18on</artifactId><version>1.87</version></dependency>

    <!-- The broker -->
    <dependency><groupId>org.apache.artemis</groupId><artifactId>artemis-jakarta-ra</artifactId><version>${artemis.version}</version></dependency>
    <dependency><groupId>org.apache.artemis</groupId><artifactId>artemis-server</artifactId><version>${artemis.version}</version></dependency>

    <!-- Metrics -->
    <dependency><groupId>io.prometheus</groupId><artifactId>prometheus-metrics-instrumentation-jvm</artifactId><version>${prometheus.version}</version></dependency>
    <dependency><groupId>io.prometheus</groupId><artifactId>prometheus-metrics-exposition-textformats</artifactId><version>${prometheus.version}</version></dependency>

    <!-- Pages -->
    <dependency><groupId>org.primefaces</groupId><artifactId>primefaces</artifactId><version>15.0.13</version><classifier>jakarta</classifier></dependency>
    <dependency><groupId>io.github.java-diff-utils</groupId><artifactId>java-diff-utils</artifactId><version>4.18</version></dependency>

    <!-- Tests and benchmarks -->
    <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.14.1</version><scope>test</scope></dependency>
    <dependency><groupId>org.assertj</groupId><artifactId>assertj-core</artifactId><version>3.27.7</version><scope>test</scope></dependency>
    <dependency><groupId>net.jqwik</groupId><artifactId>jqwik</artifactId><version>1.9.3</version><scope>test</scope></dependency>
    <dependency><groupId>org.awaitility</groupId><artifactId>awaitility</artifactId><version>4.4.1</version><scope>test</scope></dependency>
    <dependency><groupId>com.tngtech.archunit</groupId><artifactId>archunit</artifactId><version>1.5.1</version><scope>test</scope></dependency>
    <dependency><groupId>com.microsoft.playwright</groupId><artifactId>playwright</artifactId><version>1.64.0</version><scope>test</scope></dependency>
    <dependency><groupId>com.unboundid</groupId><artifactId>unboundid-ldapsdk</artifactId><version>7.0.7</version><scope>test</scope></dependency>
    <dependency><groupId>org.openjdk.jmh</groupId><artifactId>jmh-core</artifactId><version>${jmh.version}</version><scope>test</scope></dependency>
    <dependency><groupId>org.mariadb.jdbc</groupId><artifactId>mariadb-java-client</artifactId><version>3.5.11</version><scope>test</scope></dependency>
    <dependency>
      <groupId>com.icegreen</groupId><artifactId>greenmail</artifactId><version>2.1.19</version><scope>test</scope>
      <exclusions><exclusion><groupId>junit</groupId><artifactId>junit</artifactId></exclusion></exclusions>
    </dependency>
  </dependencies>

  <build>
    <finalName>filebus</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
        <executions>
          <execution><id>default-jar</id><phase>none</phase></execution>
        </executions>
      </plugin>
      <!-- The SBOM and the third-party notices, which go into the jar. Payara Micro is "provided", but is shipped. -->
      <plugin>
        <groupId>org.cyclonedx</groupId>
        <artifactId>cyclonedx-maven-plugin</artifactId>
        <version>2.9.3</version>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals><goal>makeBom</goal></goals>
            <configuration>
              <projectType>application</projectType>
              <outputFormat>json</outputFormat>
              <outputName>sbom</outputName>
              <outputDirectory>${project.build.directory}/legal</outputDirectory>
              <skipAttach>true</skipAttach>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>license-maven-plugin</artifactId>
        <version>2.7.1</version>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals><goal>add-third-party</goal></goals>
            <configuration>
              <outputDirectory>${project.build.directory}/legal</outputDirectory>
              <excludedScopes>test</excludedScopes>
              <failOnMissing>true</failOnMissing>
              <force>true</force>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.8.0</version>
        <configuration>
          <attach>false</attach>
          <recompressZippedFiles>false</recompressZippedFiles>
        </configuration>
        <executions>
          <execution>
            <id>parts</id>
            <phase>package</phase>
            <goals><goal>single</goal></goals>
            <configuration>
              <outputDirectory>${parts}</outputDirectory>
              <descriptors>
                <descriptor>src/assembly/broker-jar.xml</descriptor>
                <descriptor>src/assembly/broker-rar.xml</descriptor>
                <descriptor>src/assembly/war.xml</descriptor>
              </descriptors>
            </configuration>
          </execution>
          <execution>
            <id>product</id>
            <phase>package</phase>
            <goals><goal>single</goal></goals>
            <configuration>
              <appendAssemblyId>false</appendAssemblyId>
              <descriptors><descriptor>src/assembly/filebus.xml</descriptor></descriptors>
              <archive>
                <manifest>
                  <mainClass>io.filebus.cli.Main</mainClass>
                  <addDefaultImplementationEntries>true</addDefaultImplementationEntries>
                </manifest>
                <manifestEntries>
                  <Multi-Release>true</Multi-Release>
                  <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
                  <!-- The rest is what Payara Micro's own manifest has. -->
                  <Start-Class>fish.payara.micro.impl.PayaraMicroImpl</Start-Class>
                  <Add-Exports>java.base/jdk.internal.ref jdk.naming.dns/com.sun.jndi.dns java.naming/com.sun.jndi.ldap</Add-Exports>
                  <Add-Opens>java.base/jdk.internal.loader java.base/java.lang java.base/java.net java.base/java.nio java.base/java.util java.base/sun.nio.ch java.management/sun.management jdk.management/com.sun.management.internal java.base/sun.net.www.protocol.jrt java.base/sun.net.www.protocol.jar java.base/java.io java.naming/javax.naming.spi java.rmi/sun.rmi.transport java.logging/java.util.logging java.management/javax.management java.management/javax.management.openmbean</Add-Opens>
                </manifestEntries>
              </archive>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Dh2.bindAddress=127.0.0.1</argLine>
          <classesDirectory>${project.build.outputDirectory}</classesDirectory>
          <!-- Only for the classes that ask for it. -->
          <systemPropertyVariables>
            <junit.jupiter.execution.parallel.enabled>true</junit.jupiter.execution.parallel.enabled>
            <junit.jupiter.execution.parallel.config.strategy>fixed</junit.jupiter.execution.parallel.config.strategy>
            <junit.jupiter.execution.parallel.config.fixed.parallelism>8</junit.jupiter.execution.parallel.config.fixed.parallelism>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution><goals><goal>integration-test</goal><goal>verify</goal></goals></execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <parameters>true</parameters>
          <annotationProcessorPaths>
            <path><groupId>io.soabase.record-builder</groupId><artifactId>record-builder-processor</artifactId><version>${record-builder.version}</version></path>
            <path><groupId>org.openjdk.jmh</groupId><artifactId>jmh-generator-annprocess</artifactId><version>${jmh.version}</version></path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC</argLine>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <java>
            <palantirJavaFormat><version>2.103.0</version></palantirJavaFormat>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Error Prone on all code and NullAway on the source. bin/test turns it on. -->
    <profile>
      <id>lint</id>
      <properties>
        <maven.compiler.failOnWarning>true</maven.compiler.failOnWarning>
        <errorprone>-Xplugin:ErrorProne -XepExcludedPaths:.*/generated-(test-)?sources/.* -XepDisableWarningsInGeneratedCode</errorprone>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <annotationProcessorPaths combine.children="append">
                <path><groupId>com.google.errorprone</groupId><artifactId>error_prone_core</artifactId><version>2.53.0</version></path>
                <path><groupId>com.uber.nullaway</groupId><artifactId>nullaway</artifactId><version>0.14.4</version></path>
              </annotationProcessorPaths>
              <compilerArgs>
                <arg>-XDcompilePolicy=simple</arg>
                <arg>-XDaddTypeAnnotationsToSymbol=true</arg>
                <arg>--should-stop=ifError=FLOW</arg>
                <arg>-Xmaxwarns</arg>
                <arg>500</arg>
              </compilerArgs>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:WARN -XepOpt:NullAway:AnnotatedPackages=io.filebus -XepOpt:NullAway:TreatGeneratedAsUnannotated=true -XepOpt:NullAway:ExternalInitAnnotations=jakarta.persistence.Entity,jakarta.persistence.Embeddable  -XepOpt:NullAway:CustomInitializerAnnotations=jakarta.annotation.PostConstruct -XepOpt:NullAway:ExcludedFieldAnnotations=jakarta.inject.Inject,jakarta.annotation.Resource,jakarta.persistence.PersistenceContext,jakarta.ws.rs.core.Context,picocli.CommandLine.Option,picocli.CommandLine.Parameters,picocli.CommandLine.Spec,picocli.CommandLine.Mixin</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:OFF</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
