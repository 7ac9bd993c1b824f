#ifndef SAMPLE_H
#define SAMPLE_H

#define LIMIT 10
#define ENABLED 1
#define GREETING "hello"
#define TWICE(n) ((n)*2)

static __inline__ int half(int n)
{
    return n / 2;
}

#endif
