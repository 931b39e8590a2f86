package dev.weir.etl.jar;

import java.net.URL;
import org.apache.hadoop.util.ApplicationClassLoader;

/** Says which classes a cluster provides, in the form that Hadoop's {@link ApplicationClassLoader} takes. All others come from {@code weir.jar}. */
public final class ClusterClasses {
    private static final String S3_CONNECTOR = "org/apache/hadoop/fs/s3a/S3AFileSystem.class";

    private ClusterClasses() {}

    /**
     * Returns the patterns of the classes that are loaded from the cluster. Hive's classes are excluded because they are in
     * {@code weir.jar}, though their package is under Hadoop's. The S3 connector is excluded too if the cluster has none of its own.
     */
    public static String list() {
        ClassLoader cluster = ApplicationClassLoader.class.getClassLoader();
        URL connector = cluster.getResource(S3_CONNECTOR);
        URL own = ClusterClasses.class.getProtectionDomain().getCodeSource().getLocation();
        boolean hasConnector = connector != null && !connector.toString().contains(own.getPath());
        return "-org.apache.hadoop.hive.,"
                + (hasConnector ? "" : "-org.apache.hadoop.fs.s3a.,-org.apache.hadoop.fs.s3native.,")
                + ApplicationClassLoader.SYSTEM_CLASSES_DEFAULT;
    }
}
