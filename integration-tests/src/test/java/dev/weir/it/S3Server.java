package dev.weir.it;

import dev.weir.fixtures.Programs;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.S3Object;

/** S3Proxy on loopback, in memory. Its clients have dummy keys, and look for no others. */
record S3Server(String endpoint, S3Client client) {
    static final String KEY = "dummy-key";
    static final String SECRET = "dummy-secret";

    private static final AtomicInteger BUCKETS = new AtomicInteger();
    private static S3Server shared;

    static synchronized S3Server shared() throws IOException {
        if (shared == null) {
            Path folder = JavaServer.newFolder("s3proxy");
            int port = Programs.freePort();
            String endpoint = "http://127.0.0.1:" + port;
            Path settings = Files.write(
                    folder.resolve("s3proxy.conf"),
                    List.of(
                            "s3proxy.endpoint=" + endpoint,
                            "s3proxy.authorization=aws-v2-or-v4",
                            "s3proxy.identity=" + KEY,
                            "s3proxy.credential=" + SECRET,
                            "jclouds.provider=transient",
                            "jclouds.identity=a",
                            "jclouds.credential=b"));
            List<String> command = JavaServer.java("s3proxy", folder, "org.gaul.s3proxy.Main");
            // It hashes every byte, which is slow without the optimising compiler.
            command.remove("-XX:TieredStopAtLevel=1");
            command.addAll(List.of("--properties", settings.toString()));
            JavaServer.start(command, folder, port);
            shared = new S3Server(
                    endpoint,
                    S3Client.builder()
                            .httpClientBuilder(ApacheHttpClient.builder())
                            .endpointOverride(URI.create(endpoint))
                            .region(Region.US_EAST_1)
                            .forcePathStyle(true)
                            .credentialsProvider(
                                    StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY, SECRET)))
                            .build());
        }
        return shared;
    }

    String newBucket() {
        String bucket = "bucket-" + BUCKETS.incrementAndGet();
        client.createBucket(create -> create.bucket(bucket));
        return bucket;
    }

    /** Hadoop's, as arguments of a command. */
    List<String> options() {
        return Stream.of(
                        "endpoint=" + endpoint,
                        "endpoint.region=us-east-1",
                        "path.style.access=true",
                        "access.key=" + KEY,
                        "secret.key=" + SECRET,
                        "aws.credentials.provider=org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
                        "retry.limit=1")
                .map(setting -> "-Dfs.s3a." + setting)
                .toList();
    }

    /** Without the markers of folders. */
    List<String> keys(String bucket) {
        return client.listObjectsV2Paginator(list -> list.bucket(bucket)).contents().stream()
                .map(S3Object::key)
                .filter(key -> !key.endsWith("/"))
                .toList();
    }

    List<String> pendingUploads(String bucket) {
        return client.listMultipartUploads(list -> list.bucket(bucket)).uploads().stream()
                .map(MultipartUpload::key)
                .toList();
    }

    String read(String bucket, String key) {
        return client.getObjectAsBytes(get -> get.bucket(bucket).key(key)).asUtf8String();
    }
}
