/* Spoils the encoder of a program that links wrong_chunk.c, and with it that of the mock GPU. */
#ifndef LCZ_TESTS_FAULTS_WRONG_CHUNK_H
#define LCZ_TESTS_FAULTS_WRONG_CHUNK_H

typedef enum {
    ENCODER_IS_RIGHT,
    ENCODER_SPOILS_A_PAYLOAD,
    ENCODER_CHANGES_A_BYTE, /* before it takes the checksums, so that they hold */
    ENCODER_DROPS_A_BYTE,   /* likewise */
} encoder_fault;

extern _Atomic encoder_fault encoder_behaviour;

#endif
