<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <!-- No parent, so that each program gets its own versions of the libraries that it shares with Weir. -->
  <groupId>dev.weir</groupId>
  <artifactId>weir-test-programs</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <description>The class paths of the programs that the tests start in processes of their own</description>

  <modules>
    <module>metastore</module>
    <module>rest-catalog</module>
    <module>s3proxy</module>
  </modules>

  <build>
    <plugins>
      <!-- Only so that `mvn spotless:apply` passes over this module. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <executions>
          <execution>
            <phase>compile</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>cross-checks</id>
      <modules>
        <module>metastore-3</module>
        <module>spark</module>
      </modules>
    </profile>
  </profiles>
</project>
