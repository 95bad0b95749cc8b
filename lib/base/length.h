#ifndef BASE_LENGTH_H
#define BASE_LENGTH_H

#define LENGTH(array) (sizeof(array) / sizeof(*(array)))

#endif
