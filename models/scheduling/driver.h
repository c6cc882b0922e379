/* What driver.pml calls. */
#ifndef MODELS_SCHEDULING_DRIVER_H
#define MODELS_SCHEDULING_DRIVER_H

unsigned scheduling_workers(void);
/* How many of the crews' numbers are worth trying for the first crew. */
unsigned scheduling_numberings(void);
void scheduling_start(unsigned batches, unsigned group, unsigned queues,
                      const unsigned char *queue_of, unsigned first_crew);

#endif
