package dev.weir.etl.task;

import dev.weir.etl.plan.Resources;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Credentials;

/** Keeps a plan that holds secrets out of {@code job.xml}: it is encrypted there, and its key travels in the job's credentials. */
final class PlanEncryption {
    private static final org.apache.hadoop.io.Text KEY = new org.apache.hadoop.io.Text("weir.plan.key");
    private static final int KEY_BYTES = 32;
    private static final int NONCE_BYTES = 12;

    /**
     * The key for local jobs, whose tasks share this process. The local runner starts a job before it passes on the credentials, so a quick
     * task might not find a key there.
     */
    private static final byte[] LOCAL_KEY = random(KEY_BYTES);

    private PlanEncryption() {}

    private static byte[] random(int length) {
        byte[] bytes = new byte[length];
        new SecureRandom().nextBytes(bytes);
        return bytes;
    }

    static byte[] close(byte[] plain, Configuration configuration, Credentials credentials) throws IOException {
        byte[] key = LOCAL_KEY;
        if (!new Resources(configuration).isLocal()) {
            key = random(KEY_BYTES);
            credentials.addSecretKey(KEY, key);
        }
        byte[] nonce = random(NONCE_BYTES);
        return org.apache.commons.lang3.ArrayUtils.addAll(nonce, run(Cipher.ENCRYPT_MODE, plain, key, nonce));
    }

    static byte[] open(byte[] sealed, Configuration configuration, Credentials credentials) throws IOException {
        return run(
                Cipher.DECRYPT_MODE,
                Arrays.copyOfRange(sealed, NONCE_BYTES, sealed.length),
                new Resources(configuration).isLocal() ? LOCAL_KEY : credentials.getSecretKey(KEY),
                Arrays.copyOf(sealed, NONCE_BYTES));
    }

    private static byte[] run(int mode, byte[] bytes, byte[] key, byte[] nonce) throws IOException {
        try {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, nonce));
            return cipher.doFinal(bytes);
        } catch (GeneralSecurityException e) {
            throw new IOException("Cannot encrypt or decrypt the plan", e);
        }
    }
}
