package dev.weir.it;

import dev.weir.fixtures.Programs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.Database;

/** A real Thrift metastore with the database {@code sales}. */
record HiveMetastore(String uri, Path warehouse) {
    /** The schema that Hive 4's server makes for itself has no tables for locks. */
    static final String NO_LOCKS = "-Diceberg.engine.hive.lock-enabled=false";

    private static HiveMetastore shared;

    /** Hive 4's. */
    static synchronized HiveMetastore shared() throws Exception {
        shared = shared == null ? start("metastore", Map.of(), List.of()).withSales() : shared;
        return shared;
    }

    static HiveMetastore start(String program, Map<String, String> settings, List<String> options) throws IOException {
        Path folder = JavaServer.newFolder(program);
        int port = Programs.freePort();
        Configuration site = new Configuration(false);
        String tasks = "org.apache.hadoop.hive.metastore.events.EventCleanerTask";
        Map.of(
                        "javax.jdo.option.ConnectionURL",
                        "jdbc:derby:memory:metastore;create=true",
                        "datanucleus.schema.autoCreateAll",
                        "true",
                        "metastore.schema.verification",
                        "false",
                        "metastore.expression.proxy",
                        "org.apache.hadoop.hive.metastore.DefaultPartitionExpressionProxy",
                        "metastore.task.threads.always",
                        tasks,
                        "metastore.task.threads.remote",
                        tasks,
                        "metastore.thrift.bind.host",
                        "127.0.0.1",
                        "metastore.warehouse.dir",
                        "file:" + folder.resolve("warehouse"),
                        "metastore.warehouse.external.dir",
                        "file:" + folder.resolve("external"))
                .forEach(site::set);
        settings.forEach(site::set);
        for (String name : List.of("metastore-site.xml", "core-site.xml")) {
            try (OutputStream out = Files.newOutputStream(folder.resolve(name))) {
                site.writeXml(out);
            }
        }
        List<String> command = JavaServer.java(
                program,
                folder,
                program.equals("metastore-3") ? "Metastore3.java" : "org.apache.hadoop.hive.metastore.HiveMetaStore");
        command.addAll(1, options);
        command.addAll(List.of("-p", Integer.toString(port)));
        JavaServer.start(command, folder, port);
        return new HiveMetastore("thrift://localhost:" + port, folder.resolve("sales"));
    }

    HiveMetastore withSales() throws Exception {
        try (HiveMetaStoreClient client = client()) {
            client.createDatabase(new Database("sales", "", "file:" + warehouse, Map.of()));
        }
        return this;
    }

    HiveMetaStoreClient client() throws Exception {
        Configuration configuration = new Configuration();
        configuration.set("metastore.thrift.uris", uri);
        return new HiveMetaStoreClient(configuration);
    }
}
