package dev.weir.it;

import dev.weir.store.Store;
import java.io.File;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.List;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.kerby.kerberos.kerb.client.KrbClient;

/**
 * A KDC with HDFS, YARN and HBase under it, in a process of its own, since Hadoop's login is the whole process's. It
 * writes what clients need into a folder, says so, and ends when its input does.
 */
final class SecureCluster {
    static final int TICKET_SECONDS = 20;
    static final String READY = "The cluster is ready";
    private static final String PROTECTION = "dfs.data.transfer.protection";

    private SecureCluster() {}

    public static void main(String[] arguments) {
        try {
            start(Path.of(arguments[0]));
            System.out.println(READY);
            System.in.readAllBytes();
        } catch (Exception | Error e) {
            e.printStackTrace(System.out);
        }
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        Runtime.getRuntime().halt(0);
    }

    private static void start(Path folder) throws Exception {
        Properties settings = MiniKdc.createConf();
        settings.setProperty(MiniKdc.MIN_TICKET_LIFETIME, "1");
        MiniKdc kdc = new MiniKdc(
                settings, Files.createDirectories(folder.resolve("kdc")).toFile());
        kdc.start();
        Path keytab = folder.resolve("cluster.keytab");
        kdc.createPrincipal(keytab.toFile(), "hadoop/localhost", "HTTP/localhost");
        kdc.createPrincipal(folder.resolve("weir.keytab").toFile(), "weir");
        kdc.createPrincipal("ann", "ann's password");
        String realm = Files.readString(kdc.getKrb5conf().toPath());
        Files.writeString(
                folder.resolve("krb5.conf"),
                realm.replace("[libdefaults]", "[libdefaults]\n    ticket_lifetime = " + TICKET_SECONDS + "s"));

        Configuration configuration = secure("hadoop/localhost@" + kdc.getRealm(), keytab, kdc.getKrb5conf());
        // The folder is on the class path. A node manager fetches a job's files with what it finds there.
        try (OutputStream out = Files.newOutputStream(folder.resolve("secure-site.xml"))) {
            Configuration site = new Configuration(false);
            site.set(PROTECTION, configuration.get(PROTECTION));
            site.writeXml(out);
        }
        Configuration.addDefaultResource("secure-site.xml");
        UserGroupInformation.setConfiguration(configuration);
        UserGroupInformation.loginUserFromKeytab("hadoop/localhost", keytab.toString());
        Cluster cluster = new Cluster(folder, configuration);
        Configuration client = cluster.client();
        HBase.start(folder.resolve("hbase"), configuration).forEach(client::set);
        client.unset(Store.KEY);
        client.unset("fs.file.impl");
        try (OutputStream out = Files.newOutputStream(folder.resolve("client.xml"))) {
            client.writeXml(out);
        }

        FileSystem hdfs = cluster.hdfs();
        hdfs.setPermission(new org.apache.hadoop.fs.Path("/staging"), new FsPermission((short) 01777));
        for (String user : List.of("ann", "bob")) {
            org.apache.hadoop.fs.Path home = new org.apache.hadoop.fs.Path("/user/" + user);
            cluster.write(home + "/in.csv", "who,n\n" + user + ",1\n");
            hdfs.setOwner(home, user, user);
            hdfs.setPermission(home, new FsPermission((short) 0700));
        }
        KrbClient kerberos = new KrbClient(kdc.getKrb5conf().getParentFile());
        kerberos.init();
        kerberos.storeTicket(
                kerberos.requestTgt("ann@" + kdc.getRealm(), "ann's password"),
                folder.resolve("ann.tickets").toFile());
        Credentials tokens = new Credentials();
        UserGroupInformation.createProxyUser("bob", UserGroupInformation.getLoginUser())
                .doAs((PrivilegedExceptionAction<?>)
                        () -> FileSystem.get(client).addDelegationTokens("hadoop", tokens));
        tokens.writeTokenStorageFile(
                new org.apache.hadoop.fs.Path(folder.resolve("bob.tokens").toUri()), client);
        HBase.create("secure", client);
    }

    private static Configuration secure(String principal, Path keytab, File realm) {
        Configuration configuration = new Configuration();
        for (String key : List.of(
                "dfs.namenode.kerberos.principal",
                "dfs.datanode.kerberos.principal",
                "yarn.resourcemanager.principal",
                "yarn.nodemanager.principal",
                "mapreduce.jobhistory.principal",
                "hbase.master.kerberos.principal",
                "hbase.regionserver.kerberos.principal")) {
            configuration.set(key, principal);
            configuration.set(
                    key.contains("kerberos")
                            ? key.replace("kerberos.principal", "keytab.file")
                            : key.replace("principal", "keytab"),
                    keytab.toString());
        }
        for (String setting : List.of(
                "hadoop.security.authentication=kerberos",
                "hbase.security.authentication=kerberos",
                "hbase.coprocessor.region.classes=org.apache.hadoop.hbase.security.token.TokenProvider",
                "dfs.block.access.token.enable=true",
                "hadoop.kerberos.min.seconds.before.relogin=1",
                PROTECTION + "=authentication",
                "ignore.secure.ports.for.testing=true",
                "dfs.web.authentication.kerberos.principal=" + principal.replace("hadoop/", "HTTP/"),
                "dfs.web.authentication.kerberos.keytab=" + keytab,
                "hadoop.security.group.mapping=org.apache.hadoop.security.NullGroupsMapping",
                "hadoop.proxyuser.weir.hosts=*",
                "hadoop.proxyuser.weir.users=ann",
                "hadoop.proxyuser.hadoop.hosts=*",
                "hadoop.proxyuser.hadoop.users=*",
                "mapreduce.admin.map.child.java.opts=-Djava.security.krb5.conf=" + realm,
                "yarn.app.mapreduce.am.admin-command-opts=-Djava.security.krb5.conf=" + realm)) {
            configuration.set(setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }
        return configuration;
    }
}
