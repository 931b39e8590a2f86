package dev.weir.values.io;

import java.io.ByteArrayInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.hadoop.fs.BBPartHandle;
import org.apache.hadoop.fs.BBUploadHandle;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.MultipartUploader;
import org.apache.hadoop.fs.PartHandle;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UploadHandle;
import org.apache.hadoop.util.functional.FutureIO;

/** Multipart uploads through Hadoop's own interface, so that they work with whichever S3 connector a cluster has. */
record Uploads(FileSystem system) {
    private static final int PART_BYTES = 16 << 20;
    private static final int MOST_PARTS = 10_000;
    private static final int REQUESTS_AT_ONCE = 16;

    /** S3 refuses a client whose clock is further off than this. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(15);

    private MultipartUploader uploader(Path target) throws IOException {
        return system.createMultipartUploader(target.getParent()).build();
    }

    private static String encode(byte[] handle) {
        return Base64.getEncoder().encodeToString(handle);
    }

    private static ByteBuffer decode(String handle) {
        return ByteBuffer.wrap(Base64.getDecoder().decode(handle));
    }

    /** Is told of an upload before any of its bytes are sent, so that the upload can be aborted after a crash. */
    interface Recorder {
        void started(StagedFile.Upload empty) throws IOException;
    }

    /** Uploads a local file, and does not complete the upload. */
    StagedFile.Upload send(java.nio.file.Path local, Path target, Recorder recorder, Runnable progress)
            throws IOException {
        long length = Files.size(local);
        long started = System.currentTimeMillis();
        try (MultipartUploader uploader = uploader(target);
                InputStream in = Files.newInputStream(local)) {
            UploadHandle upload = FutureIO.awaitFuture(uploader.startUpload(target));
            recorder.started(new StagedFile.Upload(target, 0, started, encode(upload.toByteArray()), List.of()));
            List<String> parts = new ArrayList<>();
            for (long left = length; left > 0 || parts.isEmpty(); ) {
                // A part is held in memory, so that the client can send it again.
                byte[] part = in.readNBytes((int) Math.max(PART_BYTES, length / MOST_PARTS + 1));
                left -= part.length;
                parts.add(encode(
                        FutureIO.awaitFuture(putPart(uploader, upload, parts.size() + 1, left == 0, target, part))
                                .toByteArray()));
                progress.run();
            }
            return new StagedFile.Upload(target, length, started, encode(upload.toByteArray()), parts);
        }
    }

    @SuppressWarnings("unchecked")
    private static Future<PartHandle> putPart(
            MultipartUploader uploader, UploadHandle upload, int number, boolean isLast, Path target, byte[] part)
            throws IOException {
        try {
            return uploader.putPart(upload, number, isLast, target, new ByteArrayInputStream(part), part.length);
        } catch (NoSuchMethodError beforeHadoop342) {
            try {
                return (Future<PartHandle>) MultipartUploader.class
                        .getMethod("putPart", UploadHandle.class, int.class, Path.class, InputStream.class, long.class)
                        .invoke(uploader, upload, number, target, new ByteArrayInputStream(part), (long) part.length);
            } catch (ReflectiveOperationException e) {
                throw new IOException("Cannot upload " + target, e);
            }
        }
    }

    void complete(List<StagedFile.Upload> uploads) throws IOException {
        for (int first = 0; first < uploads.size(); first += REQUESTS_AT_ONCE) {
            Map<StagedFile.Upload, Future<?>> requests = new LinkedHashMap<>();
            for (StagedFile.Upload upload :
                    uploads.subList(first, Math.min(uploads.size(), first + REQUESTS_AT_ONCE))) {
                Map<Integer, PartHandle> parts = new HashMap<>();
                upload.parts().forEach(part -> parts.put(parts.size() + 1, BBPartHandle.from(decode(part))));
                try (MultipartUploader uploader = uploader(upload.target())) {
                    requests.put(
                            upload,
                            uploader.complete(BBUploadHandle.from(decode(upload.handle())), upload.target(), parts));
                }
            }
            for (Map.Entry<StagedFile.Upload, Future<?>> request : requests.entrySet()) {
                try {
                    FutureIO.awaitFuture(request.getValue());
                } catch (FileNotFoundException e) {
                    if (!isComplete(request.getKey())) {
                        throw e;
                    }
                }
            }
        }
    }

    /** A store forgets an upload once it is complete, so only the object can show that an earlier call went through. */
    private boolean isComplete(StagedFile.Upload upload) throws IOException {
        try {
            FileStatus object = system.getFileStatus(upload.target());
            return object.getLen() == upload.length()
                    && object.getModificationTime() >= upload.started() - CLOCK_SKEW.toMillis();
        } catch (FileNotFoundException e) {
            return false;
        }
    }

    void abort(StagedFile.Upload upload) throws IOException {
        try (MultipartUploader uploader = uploader(upload.target())) {
            FutureIO.awaitFuture(uploader.abort(BBUploadHandle.from(decode(upload.handle())), upload.target()));
        } catch (FileNotFoundException ended) {
            // It has been completed or aborted already.
        }
    }
}
