<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>weir-api</artifactId>
  <description>What a plugin author sees</description>

  <dependencies>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.hadoop</groupId>
      <artifactId>hadoop-client</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <useModulePath>false</useModulePath>
        </configuration>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <!-- See module-info.java. The libraries stay on the class path. -->
              <compilerArgs combine.children="append">
                <arg>--add-reads=dev.weir.api=ALL-UNNAMED</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <!-- Fails the build if a plugin that was compiled for the released API would no longer link. That jar is this module at the release's commit. -->
      <plugin>
        <groupId>com.github.siom79.japicmp</groupId>
        <artifactId>japicmp-maven-plugin</artifactId>
        <version>0.27.0</version>
        <configuration>
          <oldVersion>
            <file>
              <path>${project.basedir}/released/weir-api-0.1.jar</path>
            </file>
          </oldVersion>
          <parameter>
            <breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
            <onlyModified>true</onlyModified>
            <!-- No page of the manual named these. CHANGELOG.md says where they are now. -->
            <excludes>
              <exclude>dev.weir.api.Threads</exclude>
              <exclude>dev.weir.api.Names</exclude>
              <exclude>dev.weir.api.io.Datasets</exclude>
              <exclude>dev.weir.api.io.JdbcUrls</exclude>
              <exclude>dev.weir.api.keyed.Broadcastable</exclude>
              <exclude>dev.weir.api.plugin.Suggestions</exclude>
              <exclude>dev.weir.api.codec.KeyCodec</exclude>
              <exclude>dev.weir.api.codec.RowCodec</exclude>
              <exclude>dev.weir.api.codec.ValueCodec</exclude>
              <exclude>dev.weir.api.value.Casts</exclude>
              <exclude>dev.weir.api.value.JavaValues</exclude>
              <exclude>dev.weir.api.value.Json*</exclude>
              <exclude>dev.weir.api.value.Moments</exclude>
              <exclude>dev.weir.api.value.Numbers</exclude>
              <exclude>dev.weir.api.value.TextWriter</exclude>
              <exclude>dev.weir.api.value.Values</exclude>
              <!-- It no longer extends Operator, which every class that implements it also does by its role. -->
              <exclude>dev.weir.api.plugin.Guessing</exclude>
            </excludes>
          </parameter>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>cmp</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
