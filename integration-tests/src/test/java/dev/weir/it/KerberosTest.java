package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.cli.Commands;
import dev.weir.fixtures.Workspace;
import dev.weir.server.Rest;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jobs on YARN only map: its shuffle needs Hadoop's native library once security is on. */
class KerberosTest {
    private static final String SECRET = "kerberos-canary";
    private static final String COPY =
            "stages: [{name: in, type: read-file, path: /user/%s/in.csv}, {type: write-file, path: /user/%s/%s}]";
    private static final String LOCAL = "-Dmapreduce.framework.name=local";

    @TempDir
    static Path folder;

    private static Process cluster;

    @BeforeAll
    static void startTheCluster() throws IOException {
        List<String> command = Jars.java(
                folder + File.pathSeparator + System.getProperty("java.class.path"), SecureCluster.class.getName());
        command.addAll(
                1,
                List.of(
                        "-Dweir.test.build=" + Jars.BUILD,
                        "-Dweir.test.log=-secure",
                        "--add-opens",
                        "java.base/java.lang=ALL-UNNAMED",
                        "--add-opens",
                        "java.security.jgss/sun.security.krb5=ALL-UNNAMED"));
        command.add(folder.toString());
        cluster = new ProcessBuilder(command)
                .redirectError(Jars.BUILD.resolve("secure-cluster.log").toFile())
                .start();
        StringBuilder said = new StringBuilder();
        assertThat(cluster.inputReader()
                        .lines()
                        .peek(line -> said.append(line).append('\n'))
                        .anyMatch(SecureCluster.READY::equals))
                .as(said::toString)
                .isTrue();
        // A full pipe would stop the cluster.
        new Thread(() -> cluster.inputReader().lines().forEach(System.out::println)).start();
    }

    @AfterAll
    static void stopIt() throws Exception {
        cluster.getOutputStream().close();
        cluster.waitFor();
    }

    private static ProcessBuilder weir(Map<String, String> environment, String... arguments) throws IOException {
        List<String> command =
                Jars.java(String.join(File.pathSeparator, Jars.hadoop()), "org.apache.hadoop.util.RunJar");
        command.add(1, "-Djava.security.krb5.conf=" + folder.resolve("krb5.conf"));
        command.addAll(List.of(
                Jars.WEIR.toString(), "-conf", folder.resolve("client.xml").toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment()
                .putAll(Map.of(
                        "WEIR_HOME",
                        folder.resolve("home").toString(),
                        "WEIR_TOKEN",
                        Rest.TOKEN,
                        "KRB5CCNAME",
                        folder.resolve("none").toString()));
        builder.environment().putAll(environment);
        builder.environment().put(Cluster.SKIP_UNPACKING, "true");
        return builder;
    }

    private static String run(Map<String, String> environment, String pipeline, String... options) throws Exception {
        ProcessBuilder builder = weir(
                environment,
                "run",
                Files.writeString(folder.resolve("p.yaml"), pipeline).toString(),
                LOCAL);
        builder.command().addAll(List.of(options));
        return new String(
                builder.redirectErrorStream(true).start().getInputStream().readAllBytes(), UTF_8);
    }

    private static String[] keytab() {
        return new String[] {"-Dweir.kerberos.principal=weir", "-Dweir.kerberos.keytab=" + folder.resolve("weir.keytab")
        };
    }

    @Test
    void aCommandIsWhoeverItsTicketsOrItsTokensSay() throws Exception {
        Map<String, String> ann =
                Map.of("KRB5CCNAME", folder.resolve("ann.tickets").toString());
        assertThat(run(ann, COPY.formatted("ann", "ann", "ticket.csv").replace("}, {", "}, {type: distinct}, {")))
                .contains("Succeeded");
        assertThat(run(
                        Map.of(
                                "HADOOP_TOKEN_FILE_LOCATION",
                                folder.resolve("bob.tokens").toString()),
                        COPY.formatted("bob", "bob", "token.csv")))
                .contains("Succeeded");
        assertThat(run(Map.of(), COPY.formatted("ann", "ann", "none.csv")))
                .contains("there is no ticket. Run kinit")
                .doesNotContain("Succeeded");
    }

    @Test
    void aPipelineRunsAsThoseWhomTheClusterAllows() throws Exception {
        assertThat(run(Map.of(), COPY.formatted("ann", "ann", "as.csv") + "\nsettings: {run-as: ann}", keytab()))
                .contains("Succeeded");
        assertThat(run(Map.of(), COPY.formatted("bob", "bob", "as.csv") + "\nsettings: {run-as: bob}", keytab()))
                .contains("not allowed to impersonate bob");
    }

    @Test
    @OnRequest
    void aServerWithAKeytabActsAsEachNamespacesUserAndOutlivesItsTicket() throws Exception {
        Configuration providers = new Configuration();
        providers.set(
                CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH,
                "localjceks://file" + folder.resolve("secrets.jceks"));
        CredentialProvider provider =
                CredentialProviderFactory.getProviders(providers).get(0);
        provider.createCredentialEntry("word", SECRET.toCharArray());
        provider.flush();
        ProcessBuilder builder = weir(
                Map.of(),
                "serve",
                "--port",
                "0",
                "-Dweir.store=hbase",
                "-Dmapreduce.task.files.preserve.failedtasks=true",
                "-D" + CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH + "="
                        + providers.get(CredentialProviderFactory.CREDENTIAL_PROVIDER_PATH));
        builder.command().addAll(List.of(keytab()));
        Process server = builder.redirectError(
                        Jars.BUILD.resolve("secure-server.log").toFile())
                .start();
        try {
            Rest rest = new Rest(Jars.addressOf(server), Commands.workspace(folder));
            Instant expired = Instant.now().plusSeconds(SecureCluster.TICKET_SECONDS + 1);
            String anns = "{'pipeline': 'stages: [{name: in, type: read-file, path: /user/ann/in.csv}]', 'on': '%s'}";
            assertThat(rest.refusal(400, "POST", "previews", anns.formatted("local")))
                    .contains("Permission denied: user=weir");
            rest.put("/v3/namespaces/default", "{'runAs': 'ann'}");
            assertThat(rest.refusal(
                            400, "POST", "previews", anns.formatted("local").replace("/ann/", "/bob/")))
                    .contains("Permission denied: user=ann");
            assertThat(preview(rest, anns.formatted("local"))).contains("\"who\":\"ann\"");

            rest.put(
                    "apps/fill",
                    "stages: [{type: read-file, path: /user/ann/in.csv}, {type: write-hbase, table: secure, key: who, family: d}]\nsettings: {hadoop: {mapreduce.framework.name: local}}");
            rest.ended(rest.start("fill", ""), "SUCCEEDED");
            rest.put(
                    "apps/scan",
                    "stages: [{name: in, type: read-hbase, table: secure}, {type: filter, where: 'key <> ${secret:word}'}, {type: write-file, path: /user/ann/keys.csv}]");
            JsonNode report = rest.until(rest.start("scan", ""), Duration.ofMinutes(4), run -> run.has("ended"));
            assertThat(report.get("status").asText()).as("%s", report).isEqualTo("SUCCEEDED");
            assertThat(report.get("applications")).hasSize(1);

            Thread.sleep(Math.max(0, Duration.between(Instant.now(), expired).toMillis()));
            assertThat(
                            preview(
                                    rest,
                                    "{'on': 'yarn', 'pipeline': 'stages: [{type: read-file, path: /user/ann/keys.csv}, {type: derive, fields: {s: \\'${secret:word}\\'}}]'}"))
                    .contains("\"key\":\"ann\",\"s\":\"${secret:word}\"");
        } finally {
            server.destroy();
            server.waitFor();
        }
        // HDFS's blocks with the job's configuration, HBase's files, and the logs of the containers and of the server.
        assertThat(Workspace.holding(folder, "weir.plan.sealed")).isNotEmpty();
        assertThat(Workspace.holding(folder, SECRET)).isEmpty();
    }

    private static String preview(Rest rest, String body) throws Exception {
        String preview =
                "previews/" + rest.post("previews", body).get("previewId").asText();
        JsonNode status = rest.until(
                preview + "/status",
                Duration.ofMinutes(4),
                each -> !each.get("status").asText().equals("RUNNING"));
        assertThat(status.get("status").asText()).as("%s", status).isEqualTo("COMPLETED");
        return rest.get(preview + "/data").toString();
    }

    @Test
    @OnRequest
    void aMetastoreTakesTheUserThatAPipelineRunsAs() throws Exception {
        String principal = "hadoop/localhost@EXAMPLE.COM";
        HiveMetastore metastore = HiveMetastore.start(
                "metastore",
                Map.of(
                        "hadoop.security.authentication",
                        "kerberos",
                        "metastore.sasl.enabled",
                        "true",
                        "metastore.kerberos.principal",
                        principal,
                        "metastore.kerberos.keytab.file",
                        folder.resolve("cluster.keytab").toString(),
                        "hadoop.proxyuser.weir.hosts",
                        "*",
                        "hadoop.proxyuser.weir.users",
                        "ann"),
                List.of("-Djava.security.krb5.conf=" + folder.resolve("krb5.conf")));
        String[] options = Stream.concat(
                        Stream.of(keytab()),
                        Stream.of(
                                "-Dhive.metastore.uris=" + metastore.uri(),
                                "-Dhive.metastore.sasl.enabled=true",
                                "-Dhive.metastore.kerberos.principal=" + principal,
                                HiveMetastore.NO_LOCKS))
                .toArray(String[]::new);
        String load = """
            settings: {run-as: ann}
            stages:
              - {name: in, type: read-file, path: /user/ann/in.csv}
              - {type: write-table, table: iceberg_as_ann}
              - {type: write-table, from: in, table: hive_as_ann, kind: hive, partition-by: who}
            """;
        assertThat(run(Map.of(), load, options)).contains("Succeeded");
        String read = """
            settings: {run-as: %s}
            stages:
              - {name: a, type: read-table, table: iceberg_as_ann}
              - {name: b, type: read-table, table: hive_as_ann}
              - {name: both, type: union, from: [a, b]}
              - {type: write-log}
            """;
        assertThat(run(Map.of(), read.formatted("ann"), options)).containsPattern("both +2 +2");
        assertThat(run(Map.of(), read.formatted("bob"), options))
                .contains("metastore", "not allowed to impersonate bob");
    }
}
