<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.halite</groupId>
    <artifactId>halite</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>halite-connectors</artifactId>
  <packaging>pom</packaging>
  <description>Ways to outside systems and formats, which the driver finds by ServiceLoader.</description>

  <modules>
    <module>hadoop</module>
    <module>s3</module>
    <module>orc</module>
    <module>iceberg</module>
    <module>hive</module>
    <module>lake-tests</module>
    <module>jdbc</module>
    <module>kafka</module>
  </modules>

  <properties>
    <aws.version>2.59.7</aws.version>
    <hadoop.version>3.5.0</hadoop.version>
    <hive.version>2.3.10</hive.version>
    <iceberg.version>1.12.0</iceberg.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.halite</groupId>
      <artifactId>halite-storage-adapter</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <!-- Records a connector's class path for the classpath script. -->
    <profile>
      <id>launcher</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <phase>compile</phase>
                <goals>
                  <goal>build-classpath</goal>
                </goals>
                <configuration>
                  <includeScope>runtime</includeScope>
                  <outputFile>${project.build.directory}/launcher.classpath</outputFile>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
